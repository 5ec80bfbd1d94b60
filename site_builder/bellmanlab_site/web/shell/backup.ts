// The copy of a store's items in IndexedDB. Each item is written alone, so no tab undoes another's changes.

export interface Backup {
  read(): Promise<Map<string, string>>;
  /** Store a text, or remove the key if there is none. A later `read`, in any tab, sees the change. */
  write(changes: [key: string, text: string | undefined][]): Promise<void>;
}

const resultOf = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Each `group` of items is read apart from the others. */
export function indexedBackup(group: string): Backup {
  let database: Promise<IDBDatabase> | undefined;
  async function connect(): Promise<IDBDatabase> {
    const request = indexedDB.open("bellmanlab", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("items", { keyPath: ["group", "key"] });
    const connection = await resultOf(request);
    // The browser closes it when the reader clears the site's data.
    connection.onclose = connection.onversionchange = () => (connection.close(), database = undefined);
    return connection;
  }
  const table = async (mode: IDBTransactionMode) =>
    (await (database ??= connect())).transaction("items", mode).objectStore("items");
  return {
    async read() {
      const rows = await resultOf((await table("readonly")).getAll(IDBKeyRange.bound([group], [group, []])));
      return new Map(rows.map(({ key, text }) => [key, text]));
    },
    async write(changes) {
      const items = await table("readwrite");
      for (const [key, text] of changes) {
        if (text === undefined) items.delete([group, key]);
        else items.put({ group, key, text });
      }
      items.transaction.commit(); // The tab may be closing.
    },
  };
}
