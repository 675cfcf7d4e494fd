/** No tree of ours is deeper, and a file that holds a deeper one is refused. */
export const MAX_TREE_DEPTH = 64;

/** A tree as flat arrays, with an item for each node. */
export interface FlatTree {
  /** The first output that its leaves add to. */
  output: number;
  feature: Int32Array;
  /** A value above it goes right. */
  threshold: Float32Array;
  /** The left child, which the right one follows. For a leaf, -1 less the place of its values. */
  child: Int32Array;
  /** How much of the training data reached each node. */
  cover: Float32Array;
  values: Float32Array;
}
