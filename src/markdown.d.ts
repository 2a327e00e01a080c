/** The build imports a prompt as its text. */
declare module '*.md' {
  const text: string;
  export default text;
}
