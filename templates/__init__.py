"""Every word a student reads, with its translations, page templates and fonts."""
