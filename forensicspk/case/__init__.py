"""The case folder, its log and its replay."""
