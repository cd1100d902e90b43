"""Bringing pieces in from outside: PSyllabus, the boards and shops, a corpus, a spreadsheet."""
