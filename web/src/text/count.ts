/** A number with its noun. Both languages use the singular for 1 alone. */
export const count = (n: number, one: string, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;
