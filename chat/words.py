from chat.language.words import NOT_IN_A_NAME as NOT_IN_A_NAME
from chat.language.words import keywords as keywords
from chat.language.words import one_line as one_line
from chat.language.words import search_words as search_words
from chat.language.words import words as words
