"""What every game's package holds beside its own classes."""
