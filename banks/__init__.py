"""Stories, networks, data and ready exams."""
