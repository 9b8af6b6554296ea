"""Playlist files in and out, and matching their entries to tracks."""
