"""Processes that make calls within limits of time and memory, on this machine or on a cluster."""
