#!/usr/bin/env node
import { Command, CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { isUnreadable } from '../model/blobs';
import { InputError } from '../model/errors';
import { VERSION } from '../model/version';
import { refuseOptionsAsValues } from './options';

/** Each is loaded on demand, since together they hold the whole engine. */
const COMMAND_LOADERS: Record<string, () => Promise<CommandUnknownOpts>> = {
  serve: async () => (await import('./serve')).serveCommand,
  analyze: async () => (await import('./analyze')).analyzeCommand,
  train: async () => (await import('./train')).trainCommand,
  detect: async () => (await import('./detect')).detectCommand,
};
const DEFAULT_COMMAND = 'serve';

function listNeededCommands(args: string[]): string[] {
  const names = Object.keys(COMMAND_LOADERS);
  if (names.includes(args[0])) return [args[0]];
  return args.includes('--help') || args.includes('-h') ? names : [DEFAULT_COMMAND];
}

async function main(args: string[]): Promise<void> {
  const program = new Command('greychain')
    .description('Threat chains from industrial security alerts. Without a command, it serves the page.')
    .version(VERSION, '--version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}` })
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'greychain:')) })
    .showHelpAfterError('See greychain --help.')
    .exitOverride();
  for (const name of listNeededCommands(args)) {
    const command = (await COMMAND_LOADERS[name]()).copyInheritedSettings(program);
    refuseOptionsAsValues(command, args);
    program.addCommand(command, { isDefault: name === DEFAULT_COMMAND });
    program.addHelpText('after', () => `\n${command.helpInformation().trimEnd()}`);
  }
  await program.parseAsync(args, { from: 'user' });
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or its own message.
    process.exitCode = error.exitCode;
  } else if (error instanceof InputError || isUnreadable(error)) {
    console.error(`greychain: ${(error as Error).message}`);
    process.exitCode = 1;
  } else throw error;
});
