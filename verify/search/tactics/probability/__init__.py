"""Methods for means, events and laws."""
