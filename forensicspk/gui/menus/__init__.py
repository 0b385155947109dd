"""The menus, and through them every keyboard shortcut."""
