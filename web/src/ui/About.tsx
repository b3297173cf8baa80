const PLACE = "\0";

/** A sentence about a person. A name too long for one line is cut, and the rest of the sentence stays in view. */
export function About({ name, says }: { name: string; says(name: string): string }) {
  const [before, after] = says(PLACE).split(PLACE);
  return (
    <>
      {before}
      <bdi class="inline-name" translate={false}>
        {name}
      </bdi>
      {after}
    </>
  );
}
