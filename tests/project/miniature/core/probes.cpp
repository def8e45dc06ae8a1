// Arithmetic whose results show the flags that it was compiled with.

float multiply_add(float a, float b, float c) { return a * b + c; }
float add_then_subtract(float a, float b) { return (a + b) - b; }
bool is_nan(float x) { return __builtin_isnan(x) != 0; }
