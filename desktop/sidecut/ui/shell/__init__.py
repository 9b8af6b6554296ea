"""The application and its window: menus, sidebar, notices, details and the player bar."""
