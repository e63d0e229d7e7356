/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  // The console has no images to resize, so that endpoint stays off.
  images: { unoptimized: true },
  // `npm test` runs the type checker. `npm start` should not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
