// Only its compile commands matter: one for the host, and one for a device.
