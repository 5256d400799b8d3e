import type { Path } from "../protocol";

export function folderOf(path: Path): Path {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function fileName(path: Path): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function extensionOf(path: Path): string {
  return /\.([^./]+)(\.gz|\.zst)?$/.exec(path)?.[1] ?? "";
}

export function inFolder(folder: Path, name: string): Path {
  return folder ? `${folder}/${name}` : name;
}
