import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';

/** Writes the declarations that the entries lead to, and no others. */
export function writeTypes(entries) {
  const fail = ({ messageText }) => {
    throw new Error(ts.flattenDiagnosticMessageText(messageText, '\n'));
  };
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: fail };
  const { options, fileNames } = ts.getParsedCommandLineOfConfigFile('lib/tsconfig.build.json', {}, host);
  const program = ts.createProgram(fileNames, options);

  const files = new Set(entries.map((file) => resolve(file)));
  for (const file of files) {
    const write = (path, text) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        if (!fileName.startsWith('.')) continue;
        files.add(resolve(ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule.resolvedFileName));
      }
    };
    program.emit(program.getSourceFile(file), write).diagnostics.forEach(fail);
  }
}
