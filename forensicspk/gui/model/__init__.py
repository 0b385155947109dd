"""What the window holds, free of Qt: exhibits, selections, undo and runs."""
