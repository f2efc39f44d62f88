"""Quizzes and gradebooks for Moodle and Canvas."""
