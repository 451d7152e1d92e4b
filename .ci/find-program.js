import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of a command on PATH, or undefined. */
export function findCommand(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]).find(isExecutable);
}

/** The program that an environment variable names, else a command on PATH, else an application; or undefined. */
export function findProgram(variable, commands, applications) {
  const setting = process.env[variable];
  if (setting && !isExecutable(setting)) {
    throw new Error(`${variable} is "${setting}", which is not a program. Correct it, or unset it.`);
  }
  return setting || commands.map(findCommand).find(Boolean) || applications.find(isExecutable);
}
