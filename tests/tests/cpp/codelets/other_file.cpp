// A function that language.cpp calls.

float fromOtherFile(float value) { return value + 100; }
