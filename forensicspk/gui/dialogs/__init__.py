"""Dialogs for the work that is done now and then."""
