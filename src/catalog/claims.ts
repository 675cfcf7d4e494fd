// What a signature's words claim about an event, whatever its kind.
import { compileWordPattern } from './vocabulary';

const NOT_ALLOWED =
  compileWordPattern(`(?:un|non ?|not )(?:authori[sz]ed|approved|sanctioned|permitted|allowed)|disallowed|prohibited|rogue|illegitimate
  (?:not (?:in|on)|outside(?: of)?|absent from|missing from) ~ (?:allow|white|approved|permit) ?list*|(?:non|not) (?:allow|white) ?listed
  (?:allow|white) ?list violation|without (?:authori[sz]ation|approval|permission)|forbidden (?:command|function|operation|host|communication)`);

/** The name of HTTP's status 401, which any browser meets before it logs in. */
const HTTP_STATUS = compileWordPattern('401 unauthori[sz]ed|unauthori[sz]ed 401|405 method not allowed');

/** Whether the sensor itself says that the actor or the command is not allowed. */
export const saysUnauthorised = (words: string): boolean => NOT_ALLOWED.test(words) && !HTTP_STATUS.test(words);

const ANSWER =
  compileWordPattern(`responses?|respond(?:s|ed|ing)|repl(?:y|ies|ied)|answer(?:s|ed)?|returned|exception|error (?:page|message|code)|status code
  (?:http|server|status|error|code) [45](?:\\d\\d|xx)|[45]\\d\\d (?:error|forbidden|unauthori[sz]ed|not found|internal|login)|nx ?domain|unreachable|banner(?! grab)
  (?:ftp|telnet|pop3?|imap|smtp|my ?sql|ms ?sql|sql) ~ (?:log ?in (?:fail*|incorrect)|bad login|failed login|access denied)|login incorrect|directory listing
  connection confirm|server hello`);

/** Other senses of those words, and requests that only speak of an answer. */
const NO_ANSWER =
  compileWordPattern(`(?:incident|active|automated|inhibit|detection and|challenge|unsolicited|live) responses?|response (?:splitting|function|inject*|time)
  (?:no|not|without|missing|spoofed|forged|arp|stopped) (?:respon*|repl*|answer*)|(?:firewall|policy|rule|defender|unhandled) exception|exception (?:list|added|handler)
  (?:device|host|agent|controller|plc|rtu) (?:is )?unreachable(?! \\w)`);

/** Whether the signature describes what a server sent back, so that the packet's source may be the target. */
export const describesAnswer = (words: string): boolean => ANSWER.test(words) && !NO_ANSWER.test(words);
