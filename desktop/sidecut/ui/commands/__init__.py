"""What menus, buttons and drops do, by what they act on."""
