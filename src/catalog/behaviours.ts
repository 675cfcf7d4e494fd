// Phrases for ATT&CK's host, cloud and identity techniques. Most settle a tactic, and no finer kind.
import { compileVocabulary } from './vocabulary';

const REMOVED = '(?:delet*|remov*|disabl*|deactivat*|suspend*)';
const ADDED = '(?:add(?:ed|ition)?|creat(?:e|ed|ion)|new|install(?:ed|ation)?|regist(?:ered|ration)|assign*|grant*)';
const TAKEN = '(?:access*|read|dump*|export*|retriev*|cop(?:y|ied)|search*|extract*|steal*|theft|enumerat*)';

const SIGNED_PROXIES = `(?:rundll32|regsvr32|mshta|msiexec|msbuild|install ?util|reg ?asm|reg ?svcs|cmstp|odbcconf|msxsl|mavinject|verclsid|msdt|wuauclt)`;

const SECRET_STORES = `(?:key ?chain|keyring|credential (?:manager|store|file|vault)s?|password (?:manager|store|file|vault)s?|private keys?|dpapi|laps|secrets?
  (?:browser|web) (?:credential|password|cookie)s?|login data|shadow file|registry hives?|kerberos tickets?)`;

const CLOUD_DEFENCES = `(?:flow logs?|log (?:sink|profile)|logging (?:sink|bucket)|diagnostic settings?|(?:firewall|waf|dlp|alert|detection) (?:rule|polic)*
  network (?:acl|access control list|watcher)|(?:anti ?phish*|malware filter|safe (?:link|attachment)s?) (?:rule|polic)*|branch protection|secret scanning)`;

const START_POINTS = `(?:launch ?(?:agent|daemon)s?|log[io]n (?:item|hook)s?|systemd (?:service|timer|unit|generator)s?|(?:init|rc) (?:d|local|scripts?)|udev rules?
  (?:shell|bash|zsh|power ?shell) profiles?|bashrc|browser extensions?|(?:office|outlook|word|excel) (?:add ?ins?|templates?)|(?:port|print) (?:monitor|processor)s?)`;

const PRIVILEGES = '(?:(?:admin*|privileged|owner) (?:\\w+ )?(?:role|group|privilege|permission)s?|global admin*)';

const matchEitherOrder = (first: string, second: string): string => `${first} ~ ${second}|${second} ~ ${first}`;

export const BEHAVIOURS = compileVocabulary([
  ['mining', '(?:coin|crypto(?: ?currency)?) ?(?:miner|mining|jacking)s?|mining pools?|resource hijack*'],
  [
    'credential-access',
    `${matchEitherOrder(SECRET_STORES, TAKEN)}|(?:process|memory) dump*|mini ?dump|proc ?dump|ntdsutil|wdigest|(?:network|packet|traffic) (?:sniff*|capture)
    forced auth*|coercion|shadow credentials?|(?:mfa|push) ~ (?:fatigue|bombing)|unsecured credentials?|credentials? in (?:files?|registry)|honey ?token`,
  ],
  [
    'persistence',
    `${matchEitherOrder(START_POINTS, `(?:${ADDED}|modif*)`)}|(?:com|component object model) (?:object )?hijack*|app ?(?:init|cert) ?dlls?|shim database|application shim*
    accessibility (?:feature|binar)*|debugger ~ (?:winlogon|logon|sethc|utilman)|security support provider|active setup|account (?:creation|manipulation)
    ${matchEitherOrder(PRIVILEGES, ADDED)}|(?:access key|service account key|api token|login profile)s? (?:was )?creat*|(?:user|member|owner) (?:was )?added to`,
  ],
  [
    'privilege-escalation',
    `set[ug]id|suid|sudoers|privileged (?:pod|container)|escape to host|sid history|unquoted (?:service )?path|elevat* ~ (?:token|com interface)|named pipe imperson*`,
  ],
  [
    'stealth',
    `masquerad*|side ?load*|dll ~ hijack*|(?:process|dll|thread|memory|shell ?code) (?:inject*|hollow*|ghost*|doppel*)|remote thread|proxy execution|indirect ~ execution
    lol ?(?:bin|bas|script)s?|(?:awl|app ?locker|white ?list*|allow ?list*|wdac) bypass|${SIGNED_PROXIES}|renamed (?:\\w+ ){1,3}(?:execution|binary|utility|executable)
    obfuscat*|steganograph*|homoglyph|right to left|double (?:file )?extension|alternate data streams?|hid(?:e|den|ing) (?:\\w+ )?(?:files?|director*|folders?|windows?|artifacts?)
    mark of the web|zone identifier|gatekeeper|quarantine attrib*|root cert* ~ install*|install* ~ root cert*|reflective*|in memory (?:execution|load*)|fileless|evasion|evade
    ${matchEitherOrder(CLOUD_DEFENCES, `(?:${REMOVED}|modif*)`)}`,
  ],
  [
    'collection',
    `(?:e ?mail|mail|inbox) forward*|(?<!port )forwarding rules?|mailbox (?:export|search)*|(?:automated|data) collection|archive collected|screen record*`,
  ],
  [
    'discovery',
    `(?:account|group|user|domain|directory|share|system|process|ldap|samr|principal) ~ recon(?:naissance)?|ldap (?:quer|search)*`,
  ],
]);
