"""Reads a course folder, and turns its lessons into the notebooks that learners open."""

from .checks import marking_checks, published_checks
from .folders import bundled_lessons_folder
from .loader import load_course
from .model import Cell, Course, Exercise, Lesson, Prediction, Settings
from .notebook import learner_notebook, manifest
from .problems import CourseError, Place, Problem

__all__ = [
    "Cell",
    "Course",
    "CourseError",
    "Exercise",
    "Lesson",
    "Place",
    "Prediction",
    "Problem",
    "Settings",
    "bundled_lessons_folder",
    "learner_notebook",
    "load_course",
    "manifest",
    "marking_checks",
    "published_checks",
]
