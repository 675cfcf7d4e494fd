// Every number of the analysis that is set by hand. docs/method.md explains each. The weights are fitted instead.
import { DAY, HOUR, MINUTE, SECOND } from '../model/time';

// Folding

/** The share of their common stretch on which two files must agree to be overlapping exports. */
export const OVERLAP_AGREEMENT = 0.8;
/** Alerts between the same ends within this time are taken for one event that several rules have seen. */
export const ECHO_WITHIN = 10 * SECOND;
/** From this many targets of one actor, or outside sources of one target, the bursts are one step. */
export const FAN_FROM = 5;

// The baseline

/** Alerts within this time of an occasion's start belong to it. */
export const OCCASION = HOUR;
/** Something is established from this many other occasions or peers. Twice is not a habit. */
export const ESTABLISHED_FROM = 2;
/** A series is new, not a habit, if at its own rate it should have come this often in the quiet before it. */
export const NEW_FROM = 6;
/** With alerts on fewer days than this, the page and the report say that little is known of what is normal. */
export const ENOUGH_DAYS = 3;
/** How far two sensors' clocks, or two runs of a daily job, may disagree. */
export const CLOCK_TOLERANCE = 20 * MINUTE;

// The matrix

/** How the inventory scales a distance where the threat fits the device, is unlikely to work, and cannot work. */
export const EXPOSURE = { fits: 1.5, unlikely: 0.5, futile: 0.1 };
/** A row's mean (Eq. 6) is kept this close to 1. */
export const ROW_MEAN_RANGE = 0.15;
/** The share of a distance that is the threat's own novelty. Tactic and direction halve the rest. */
export const THREAT_SHARE = 0.7;
/** With this many repeats or peers a threat is half as novel, and a device's own history counts as much as its type's. */
export const OWN_HISTORY = 4;
/** However many devices a type has, together they count as at most this many peers. */
export const PEER_GROUP = 30;

// Links

/** From this probability of attack a burst is unusual, and chains are looked for around it. */
export const UNUSUAL_FROM = 0.01;
/** Below this probability a burst is not considered even beside an unusual one. */
export const CONSIDERED_FROM = 0.00002;
/** An entity links nothing if the devices that it is seen on, times its occasions, come to this many. */
export const COMMON_FROM = 1000;
/** How many bursts are compared with a step on each device, entity or signature that it has. */
export const NEAREST = 6;
/** How many recently active devices are tried as the source of an unseen hop. */
export const HOP_SOURCES = 16;
/** No link spans more than this. */
export const HORIZON = 14 * DAY;
/** Rounds of the search for the best forest. */
export const ROUNDS = 3;
/** A tree that falls short of even odds by less than this is still scored as a chain, which has the last word. */
export const BENEFIT_OF_DOUBT = 4;
/** The log-odds of what the analyst supplies: an indicator's match, or a matrix's High for a hop and its Low against. */
export const SUPPLIED_WEIGHT = 6;

// Results

/** From this probability of attack a burst is not greyed as habit, and casts suspicion on its device. */
export const SUSPECT_FROM = 0.02;
/** With little history every prior is high, and a mild, established burst is greyed up to this probability. */
export const GREY_BELOW = 0.3;
/** From this probability no burst is greyed that comes with a step of a raised chain, on whatever device. */
export const COINCIDENT_FROM = 0.0005;
/** How long before a device's first step the ways into it are not greyed, at least. */
export const WAY_IN_WITHIN = 3 * HOUR;
/** For this long after something unusual on a device, its commands to controllers are not greyed. */
export const SUSPECT_FOR = 12 * HOUR;
/** A recovered step is drawn from this confidence. */
export const HOP_FROM = 1 / 3;
/** The log-odds at which a chain scores 0.75. */
export const SCORE_SCALE = 4;
/** A chain below this score is taken apart, and no habitual burst is tried as its step. */
export const KEPT_FROM = 0.25;
