"""Tables, calendars and files of statements, turned into statements by code alone."""
