// The fallback patches this file.
#include <ostream>
