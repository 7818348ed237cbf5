"""The tools that every agent has."""

from probant.agent.builtin.commands import bash
from probant.agent.builtin.editing import edit_file, write_file
from probant.agent.builtin.reading import read_file
from probant.agent.builtin.searching import glob, grep
from probant.agent.tool import Tool

TOOLS: tuple[Tool, ...] = (bash, read_file, write_file, edit_file, glob, grep)
