/** The server of `twopop studio a.json`, as a program that takes the port and prints the address. */
import { serveStudio } from '../../../../lib/tools/cli/studio/server.ts';

console.log((await serveStudio('a.json', { port: Number(process.argv[2]) })).url);
