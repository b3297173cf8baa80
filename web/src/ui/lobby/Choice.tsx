interface ChoiceProps {
  label: string;
  hint?: string;
  value: number;
  /** Offered besides the present value, which another program may have set. */
  values: number[];
  show(value: number): string;
  off: boolean;
  onChange(value: number): void;
}

/** A setting with a list of values. */
export function Choice({ label, hint, value, values, show, off, onChange }: ChoiceProps) {
  return (
    <label class="setting">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      <select value={value} disabled={off} onChange={(event) => onChange(Number(event.currentTarget.value))}>
        {[...new Set([...values, value])].map((choice) => (
          <option key={choice} value={choice}>
            {show(choice)}
          </option>
        ))}
      </select>
    </label>
  );
}
