"""What hosts report, turned into events, signals, error fingerprints and fixes."""
