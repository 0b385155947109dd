"""The plots and tables that explain a result."""
