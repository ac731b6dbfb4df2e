#!/usr/bin/python3
"""A GTK 3 app for two findings that cannot be verified on notes.py: a hang, and a loss behind a modal window.

It takes a folder for its data, and is the fixed twin unless that holds a file named bugs.
"""
import os
import sys
import time
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import GLib

GLib.set_prgname("backup")
from gi.repository import Gdk, Gtk

IS_BUGGY = Path(sys.argv[1], "bugs").exists()
STORE = Path(sys.argv[1], "folder.txt")


def add(_):
    added.set_text(folder.get_text())
    if not IS_BUGGY:
        STORE.write_text(folder.get_text())
    folder.set_text("")


def verify(_):
    # Hung, but it still quits when asked to. Otherwise there could be no second attempt.
    while IS_BUGGY and passphrase.get_text() == "pin-code-q":
        event = Gdk.event_get()
        if event and event.type == Gdk.EventType.DELETE:
            os._exit(0)
        time.sleep(0.01)


def row(label, entry, verb, action):
    button = Gtk.Button(label=verb)
    button.connect("clicked", action)
    made = Gtk.Box(spacing=6)
    for child in [Gtk.Label(label=label), entry, button]:
        made.add(child)
    return made


folder, passphrase = Gtk.Entry(), Gtk.Entry(visibility=False)
added = Gtk.Label(label=STORE.read_text() if STORE.exists() else "")
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin=8)
column.add(row("Folder", folder, "Add", add))
column.add(added)
column.add(row("Passphrase", passphrase, "Verify", verify))
column.add(Gtk.Label(label="The last 2 backups failed"))
window = Gtk.Window(title="Backup", modal=True)
window.add(column)
window.connect("delete-event", lambda *_: os._exit(0))
window.show_all()
Gtk.main()
