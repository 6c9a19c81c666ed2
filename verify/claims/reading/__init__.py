"""From what an author wrote to the typed claim that the kernel proves. All of it is trusted.

`verify recheck` reads each stored statement again with this code.
"""
