/** Memoizes `create`, so that all the stems on a thread share one copy of a large table or scratch buffer. */
export function sharedInstances<Key extends number[], Instance>(
  create: (...key: Key) => Instance,
): (...key: Key) => Instance {
  const instances = new Map<string, Instance>();
  return (...key) => {
    if (!instances.has(key.join())) instances.set(key.join(), create(...key));
    return instances.get(key.join())!;
  };
}
