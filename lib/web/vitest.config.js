import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { environment: 'jsdom', include: ['test/**/*.test.ts'], setupFiles: 'test/setup.ts' },
  plugins: [
    {
      // As in the bundles, an imported stylesheet is its text.
      name: 'css-as-text',
      enforce: 'pre',
      async resolveId(source, importer) {
        if (!source.endsWith('.css')) return null;
        const resolved = await this.resolve(source, importer);
        return resolved && `${resolved.id}?raw`;
      },
    },
  ],
});
