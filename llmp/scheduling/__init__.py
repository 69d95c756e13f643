"""Timetables. Other packages come in through `kinds`, and each kind of schedule has a folder."""
