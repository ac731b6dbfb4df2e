/** What single keys have put into a secure field so far. A password may come one call at a time. */
export class KeyedSecret {
  private field: string | undefined;
  private text = '';

  /** Returns all of it. */
  add(field: string | undefined, characters: string): string {
    this.text = (this.field === field ? this.text : '') + characters;
    this.field = field;
    return this.text;
  }

  forget(): void {
    this.text = '';
  }
}
