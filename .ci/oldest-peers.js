// Runs the adapters' tests again on the oldest three.js and Tone.js that `peerDependencies` accepts.

/** `three` and `tone` lead to the packages `three-oldest` and `tone-oldest`, which are aliases in `devDependencies`. */
const ALIAS = { find: /^(three|tone)(?=$|\/)/, replacement: '$1-oldest' };

function onOldestPeers(project, test) {
  return {
    ...project,
    resolve: { ...project.resolve, alias: [...project.resolve.alias, ALIAS] },
    test: { ...project.test, ...test, include: [...test.include, 'test/package/oldest-peers.js'] },
  };
}

/** Two more Vitest projects, made from the one that runs in Node and the one that runs in Chromium. */
export function oldestPeerProjects(node, browser) {
  return [
    onOldestPeers(node, {
      name: 'oldest-node',
      include: ['test/adapters/three/*.test.js'],
      // Node itself would give three's add-ons the newest three.
      server: { deps: { inline: [/three-oldest\/examples/] } },
    }),
    onOldestPeers(browser, { name: 'oldest-browser', include: ['test/adapters/{tone,three}/*.browser{,s}.test.js'] }),
  ];
}
