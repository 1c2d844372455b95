// The default engines, from vms/defaults.ini.
#pragma once

// The value of a key that the file is known to have; the caller frees it. If the installation is
// broken and the file cannot be read, it is an empty name, which no engine has.
char *defaults_get(const char *key);
