repo:
  namespace: ulpzero
  api: v2.0
