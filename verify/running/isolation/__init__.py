"""Run an author's code in a worker so that it leaves nothing behind, and note what it depended on."""
