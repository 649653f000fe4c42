"""Carrying out actions. Every word and card of a reply is made here, from the database."""
