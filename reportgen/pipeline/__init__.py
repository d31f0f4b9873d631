"""The three stages of a run: load once, analyse each target, render."""
