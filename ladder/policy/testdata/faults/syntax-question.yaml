zone: z
facts:
  a: {type: bool, ask: Was it paid?}
