FROM node:24-bookworm-slim AS build
ENV NEXT_TELEMETRY_DISABLED=1 CHECKPOINT_DISABLE=1 DO_NOT_TRACK=1
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# Packing runs the build, and keeps only the `files` of package.json.
RUN npm pack --loglevel=error

WORKDIR /opt/lineament
# An install from the tarball would ignore the lock file. The last flag leaves out the tools that
# Prisma and Next.js name as optional peers.
RUN tar -xzf /source/lineament-*.tgz --strip-components=1 \
  && mv /source/package-lock.json /source/node_modules . \
  && npm pkg delete devDependencies \
  && npm prune --ignore-scripts --no-audit --no-fund --legacy-peer-deps

FROM node:24-bookworm-slim
# Beyond loopback the console refuses to start until LINEAMENT_PUBLIC_URL switches sign-in on.
ENV LINEAMENT_HOME=/data LINEAMENT_HOST=0.0.0.0 PORT=4747 NODE_ENV=production \
  NEXT_TELEMETRY_DISABLED=1 CHECKPOINT_DISABLE=1 DO_NOT_TRACK=1
COPY --from=build /opt/lineament /opt/lineament
RUN ln -s /opt/lineament/dist/cli.js /usr/local/bin/lineament \
  && install -d -o 1000 -g 1000 -m 700 /data
# The base image's `node` account. Kubernetes can tell that it is not root only by its number.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 4747
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["lineament"]
CMD ["serve"]
