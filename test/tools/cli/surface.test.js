import { expect, test } from 'vitest';
import { createProgram } from '../../../lib/tools/cli/program.ts';

function describeArgument(argument) {
  return argument.required ? `<${argument.name()}>` : `[${argument.name()}]`;
}

function describeFlag({ flags, mandatory, argChoices, defaultValue, conflictsWith }, command) {
  const flagOf = (name) => command.options.find((other) => other.attributeName() === name).long;
  const facts = [
    mandatory && 'required',
    argChoices && `one of ${argChoices.join(', ')}`,
    defaultValue !== undefined && `default ${defaultValue}`,
    conflictsWith.length > 0 && `not with ${conflictsWith.map(flagOf).sort().join(', ')}`,
  ].filter(Boolean);
  return facts.length > 0 ? `${flags} (${facts.join('; ')})` : flags;
}

/** In the order of the alphabet, so that to rearrange the help changes nothing. */
function describeCommand(command) {
  const usage = [command.parent?.name(), command.name(), ...command.registeredArguments.map(describeArgument)];
  const flags = command.options.toSorted((a, b) => (a.long < b.long ? -1 : 1));
  return [usage.filter(Boolean).join(' '), ...flags.map((flag) => `  ${describeFlag(flag, command)}`), ''].join('\n');
}

// These are promised to users. After adding one, run `npm run api`.
test('the commands, their arguments and their flags are those of the report', async () => {
  const program = createProgram();
  const commands = [program, ...program.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1))];
  await expect(commands.map(describeCommand).join('\n')).toMatchFileSnapshot('../../package/api/command.txt');
});
